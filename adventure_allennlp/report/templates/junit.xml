<?xml version="1.0" encoding="utf-8"?>
{% macro count(status) %}{{ checks | selectattr("status", "eq", status) | list | length }}{% endmacro %}
{% set counts = {"tests": checks | length, "failures": count("failed"), "errors": 0, "skipped": count("skipped"), "time": 0} %}
<testsuites{{ counts | xmlattr }}>
  <testsuite name="adventure report"{{ counts | xmlattr }}>
    {% for check in checks %}
    {% set tag = {"failed": "failure", "skipped": "skipped"}.get(check.status) %}
    {# Jenkins takes what stands before a dot in `classname` for a Java package. #}
    <testcase classname="{{ check.model | replace('.', '_') }}" name="{{ check.model }} on {{ check.set }}: {{ check.kind | replace('_', '-') }}" time="0">
      {% if tag %}
      <{{ tag }} message="{{ check.message }}">{{ check.message }}</{{ tag }}>
      {% else %}
      <system-out>{{ check.message }}</system-out>
      {% endif %}
    </testcase>
    {% endfor %}
  </testsuite>
</testsuites>
