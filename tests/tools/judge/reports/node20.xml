<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testsuite name="the source" time="0.039881" disabled="0" errors="0" tests="3" failures="0" skipped="0">
		<testcase name="has the comment" time="0.016875" classname="test"/>
		<testcase name="has the local" time="0.001216" classname="test"/>
		<testcase name="has no eval" time="0.000558" classname="test"/>
	</testsuite>
	<testsuite name="charge" time="0.086798" disabled="0" errors="0" tests="3" failures="1" skipped="1">
		<testcase name="adds the fee" time="0.016568" classname="test"/>
		<testcase name="is broken already" time="0.068925" classname="test">
			<failure>…</failure>
		</testcase>
		<testcase name="waits" time="0.000186" classname="test">
			<skipped type="skipped"/>
		</testcase>
	</testsuite>
	<testcase name="/export/tests/unloadable.test.ts" time="1.777522" classname="test">
		<failure>…</failure>
	</testcase>
	<!-- tests 7 -->
	<!-- suites 2 -->
	<!-- pass 4 -->
	<!-- fail 2 -->
	<!-- cancelled 0 -->
	<!-- skipped 1 -->
	<!-- todo 0 -->
	<!-- duration_ms 5942.772463 -->
</testsuites>
