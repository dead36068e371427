# Tests, linters and benchmarks.

SANITIZE = -O1 -g1 -fno-omit-frame-pointer -fsanitize=address,undefined,float-cast-overflow \
           -fno-sanitize-recover=all -DBL_ASSERTIONS

test:
	@scripts/packages.sh install build test
	@$(MAKE) $(PARALLEL) programs
	@$(PYTHON) tests/run.py $(BUILD) --only "$$ONLY"

sanitize:
	@BATCHLAB_SANITIZED=1 UBSAN_OPTIONS=print_stacktrace=1 \
	    $(MAKE) test BUILD=$(BUILD)/sanitize CFLAGS='$(SANITIZE)'

tsan:
	@$(MAKE) $(PARALLEL) $(BUILD)/tsan/unit-tests BUILD=$(BUILD)/tsan \
	    CFLAGS='-O0 -g1 -fsanitize=thread -DBL_ASSERTIONS'
	@TSAN_OPTIONS=halt_on_error=1 $(BUILD)/tsan/unit-tests threads

# Another compiler, not optimising. These are the objects that `make lint` makes anyway.
compare-builds:
	@$(MAKE) $(PARALLEL) $(BUILD)/batchlab
	@$(MAKE) $(PARALLEL) $(BUILD)/lint/clang/batchlab BUILD=$(BUILD)/lint/clang CC=clang \
	    CFLAGS='-O0 -DBL_ASSERTIONS -Werror'
	@cd tests/cli && BATCHLAB=$(abspath $(BUILD))/batchlab \
	    BATCHLAB_OTHER=$(abspath $(BUILD))/lint/clang/batchlab $(PYTHON) -B -m unittest compare_builds

coverage:
	@scripts/packages.sh install coverage
	@scripts/coverage.sh $(BUILD)/coverage

lint:
	@scripts/lint.sh

bench:
	@$(MAKE) $(PARALLEL) all $(BUILD)/replays >&2
	@$(PYTHON) -B scripts/bench.py $(BUILD)/batchlab --only "$$ONLY"

# Needs root. Installing Slurm can start its services, so that is left to the user.
validate-slurm:
	@scripts/packages.sh check slurm
	@$(MAKE) $(PARALLEL) all
	@$(PYTHON) -B scripts/validate_slurm.py $(BUILD)/batchlab $(BUILD)/validate-slurm \
	    --only "$$ONLY" --seed "$${SEED:-1}"

.PHONY: test sanitize tsan compare-builds coverage lint bench validate-slurm
