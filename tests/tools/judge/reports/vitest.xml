<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="7" failures="2" errors="0" time="0.075262842">
    <testsuite name="tests/pins.test.ts" tests="3" failures="0" errors="0" skipped="0" time="0.02520332">
        <testcase classname="tests/pins.test.ts" name="the source &gt; has the comment" time="0.012905999">
        </testcase>
        <testcase classname="tests/pins.test.ts" name="the source &gt; has the local" time="0.001182665">
        </testcase>
        <testcase classname="tests/pins.test.ts" name="the source &gt; has no eval" time="0.009374168">
        </testcase>
    </testsuite>
    <testsuite name="tests/real.test.ts" tests="3" failures="1" errors="0" skipped="1" time="0.050059522">
        <testcase classname="tests/real.test.ts" name="charge &gt; adds the fee" time="0.001485547">
        </testcase>
        <testcase classname="tests/real.test.ts" name="charge &gt; is broken already" time="0.043164142">
            <failure>…</failure>
        </testcase>
        <testcase classname="tests/real.test.ts" name="charge &gt; waits" time="0">
            <skipped/>
        </testcase>
    </testsuite>
    <testsuite name="tests/unloadable.test.ts" tests="1" failures="1" errors="0" skipped="0" time="0">
        <testcase classname="tests/unloadable.test.ts" name="tests/unloadable.test.ts" time="0">
            <failure>…</failure>
        </testcase>
    </testsuite>
</testsuites>
