# Tests, linters and benchmarks.

SANITIZE = -O1 -g1 -fno-omit-frame-pointer -fsanitize=address,undefined,float-cast-overflow \
           -fno-sanitize-recover=all -DBL_ASSERTIONS
# Undefined behaviour is then reported as "AddressSanitizer: ILL", with its place but not its kind.
# Without the messages' data, which the leak check must scan, each process takes less time.
ifdef TRAP
SANITIZE += -fsanitize-undefined-trap-on-error
endif

test:
	@scripts/packages.sh install build test
	@$(MAKE) $(PARALLEL) programs
	@$(PYTHON) tests/run.py $(BUILD) --only "$$ONLY"

sanitize:
	@BATCHLAB_SANITIZED=1 UBSAN_OPTIONS=print_stacktrace=1 \
	    ASAN_OPTIONS="handle_sigill=1:$$ASAN_OPTIONS" \
	    $(MAKE) test BUILD=$(BUILD)/sanitize CFLAGS='$(SANITIZE)'

# Another compiler, not optimising. These are the objects that `make lint` makes anyway.
TSAN_BUILD = $(BUILD)/lint/clang
MAKE_TSAN = $(MAKE) $(PARALLEL) BUILD=$(TSAN_BUILD) CC=clang \
            CFLAGS='-O0 -g1 -fsanitize=thread -DBL_ASSERTIONS -Werror'

tsan:
	@scripts/packages.sh install build test tsan
	@+$(MAKE_TSAN) $(TSAN_BUILD)/unit-tests
	@TSAN_OPTIONS=halt_on_error=1 $(TSAN_BUILD)/unit-tests threads

compare-builds:
	@scripts/packages.sh install build tsan
	@$(MAKE) $(PARALLEL) $(BUILD)/batchlab
	@+$(MAKE_TSAN) $(TSAN_BUILD)/batchlab
	@cd tests/cli && BATCHLAB=$(abspath $(BUILD))/batchlab \
	    BATCHLAB_OTHER=$(abspath $(TSAN_BUILD))/batchlab $(PYTHON) -B -m unittest compare_builds

coverage:
	@scripts/packages.sh install coverage
	@scripts/coverage.sh $(BUILD)/coverage

lint:
	@scripts/lint.sh

bench:
	@$(MAKE) $(PARALLEL) all $(BUILD)/replays >&2
	@$(PYTHON) -B scripts/bench.py $(BUILD)/batchlab --only "$$ONLY"

utility-study:
	@$(MAKE) $(PARALLEL) all >&2
	@$(PYTHON) -B scripts/utility_study.py $(BUILD)/batchlab $(BUILD)/utility-study \
	    --data "$${BATCHLAB_DATA:-../shared/data}"

# Needs root. Installing Slurm can start its services, so that is left to the user.
validate-slurm:
	@scripts/packages.sh check slurm
	@$(MAKE) $(PARALLEL) all
	@$(PYTHON) -B scripts/validate_slurm.py $(BUILD)/batchlab $(BUILD)/validate-slurm \
	    --only "$$ONLY" --seed "$${SEED:-1}"

.PHONY: test sanitize tsan compare-builds coverage lint bench utility-study validate-slurm
