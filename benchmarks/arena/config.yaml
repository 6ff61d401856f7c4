# A sample for `orchestrator arena`. Every key may be left out; docs/speed.md lists them all.
llm:                      # one model, or a list of them, with the keys of a sweep's models
  model: ollama_chat/qwen2.5-coder:3b
  api_base: http://127.0.0.1:11434
  temperature: 1.0
  max_tokens: 2048
compiler:
  flags: ["-O2"]
  timeout: 30
test:
  upper_bound: 1000000    # or a list, to see how times grow
  timeout: 60             # seconds for one run
  # benchmark_repeats: 3  # without it: as many as separate the field, within `time_budget` seconds
num_solutions: 10         # how many of the strategies to use
samples: 1                # programs for each strategy and model
