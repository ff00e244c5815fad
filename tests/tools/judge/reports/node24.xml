<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testsuite name="the source" time="0.021858" disabled="0" errors="0" tests="3" failures="0" skipped="0">
		<testcase name="has the comment" time="0.016442" classname="test" file="/export/tests/pins.test.ts"/>
		<testcase name="has the local" time="0.003385" classname="test" file="/export/tests/pins.test.ts"/>
		<testcase name="has no eval" time="0.000668" classname="test" file="/export/tests/pins.test.ts"/>
	</testsuite>
	<testsuite name="charge" time="0.021554" disabled="0" errors="0" tests="3" failures="1" skipped="1">
		<testcase name="adds the fee" time="0.001036" classname="test" file="/export/tests/real.test.ts"/>
		<testcase name="is broken already" time="0.018977" classname="test" file="/export/tests/real.test.ts">
			<failure>…</failure>
		</testcase>
		<testcase name="waits" time="0.000160" classname="test" file="/export/tests/real.test.ts">
			<skipped type="skipped"/>
		</testcase>
	</testsuite>
	<testcase name="tests/unloadable.test.ts" time="0.759038" classname="test" file="/export/tests/unloadable.test.ts">
		<failure>…</failure>
	</testcase>
	<!-- tests 7 -->
	<!-- suites 2 -->
	<!-- pass 4 -->
	<!-- fail 2 -->
	<!-- cancelled 0 -->
	<!-- skipped 1 -->
	<!-- todo 0 -->
	<!-- duration_ms 2460.566738 -->
</testsuites>
