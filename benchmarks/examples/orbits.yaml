# Which model can work on the project? First make its suite:
#   orchestrator suites make examples/projects/orbits -o examples/orbits-suite
suites: [orbits-suite]     # relative to this file
samples: 3
repair: 1                  # one more try for an answer that does not compile
models:
  - model: ollama_chat/qwen2.5-coder:3b
    api_base: http://127.0.0.1:11434
    max_tokens: 1024
  - model: gpt-4o-mini
    max_tokens: 1024
