void gauntlet_answer_ends(void) {}
