<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="6" failures="1" errors="1" time="28.933">
  <testsuite name="the source" errors="0" failures="0" skipped="0" time="24.571" tests="3">
    <testcase classname="the source has the comment" name="the source has the comment" time="0.016" file="tests/pins.test.ts">
    </testcase>
    <testcase classname="the source has the local" name="the source has the local" time="0.009" file="tests/pins.test.ts">
    </testcase>
    <testcase classname="the source has no eval" name="the source has no eval" time="0.001" file="tests/pins.test.ts">
    </testcase>
  </testsuite>
  <testsuite name="charge" errors="0" failures="1" skipped="1" time="0.684" tests="3">
    <testcase classname="charge adds the fee" name="charge adds the fee" time="0.009" file="tests/real.test.ts">
    </testcase>
    <testcase classname="charge is broken already" name="charge is broken already" time="0.014" file="tests/real.test.ts">
      <failure>…</failure>
    </testcase>
    <testcase classname="charge waits" name="charge waits" time="0" file="tests/real.test.ts">
      <skipped/>
    </testcase>
  </testsuite>
  <testsuite name="tests/unloadable.test.ts" errors="1" failures="0" skipped="0" time="0" tests="0">
    <testcase classname="Test suite failed to run" name="tests/unloadable.test.ts" time="0" file="tests/unloadable.test.ts">
      <error>…</error>
    </testcase>
    <testcase classname="Test suite failed to run" name="tests/unloadable.test.ts" time="0" file="tests/unloadable.test.ts">
      <failure>…</failure>
    </testcase>
  </testsuite>
</testsuites>
