"""Every task's recipe, by task id."""

from benchmarks.generators.humaneval import arrays, numeric, texts

RECIPES = {str(number): recipe for number, recipe in sorted((arrays.RECIPES | numeric.RECIPES | texts.RECIPES).items())}
