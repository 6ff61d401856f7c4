# No model is asked here, and no key is needed. The script stands in for an agent, and knows the fault of bug-1 alone.
suites: [fortran-agent]
tasks: [bug-1, bug-2]
models:
  - model: example
    script:
      - python3 .gauntlet/check.py
      - grep -n 'knots(1))' src/weather.f90
      - sed -i 's/t = max(max(at/t = min(max(at/' src/weather.f90
      - python3 .gauntlet/check.py
# For a real agent, put this in its place:
#  - {model: anthropic/claude-sonnet-4-5, agent: true}
