# Read by the Makefile above, if this folder is there.
verify: build/verify
	build/verify cases/small.nml
.PHONY: verify

build/verify: verify/verify.f90 $(OBJECTS)
	$(FC) $(FFLAGS) -O0 -Jbuild -o $@ $^
