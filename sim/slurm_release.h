/* The number of one of Slurm's releases, which both its files and its policy may give. */
#ifndef BL_SIM_SLURM_RELEASE_H
#define BL_SIM_SLURM_RELEASE_H

/* 2205 for 22.05.8; 0 if the text, which may be NULL, is no version. */
int bl_slurm_release(const char *version);

#endif
