#ifndef BL_TESTS_FUZZ_MUTATOR_H
#define BL_TESTS_FUZZ_MUTATOR_H

/* Tells the mutator that the input being run went through its command without an error. */
void mutator_note_accepted(void);

#endif
