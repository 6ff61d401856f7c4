# A sample for `orchestrator submit`. Try it with --dry-run first; docs/sweeps.md lists every key.
suites: [fortran-native]   # names, or paths relative to this file
samples: 5                 # replies for each model and task
extract: [auto]            # or all
tasks: 0-9                 # positions or ids; leave it out for the whole suite
max_cost: 1                # US dollars; at this sum it stops asking
models:
  - model: ollama_chat/qwen2.5-coder:3b
    name: qwen-3b          # its label; with a name, the server may move and the replies still count
    api_base: http://127.0.0.1:11434
    temperature: 0.2
    concurrency: 1
  - model: gpt-4o-mini
    api_key_env: OPENAI_API_KEY
    temperature: 0.2
    max_tokens: 2048
    extra: {top_p: 0.95}
