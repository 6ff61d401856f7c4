FC = gfortran
FFLAGS = -O1
OBJECTS = src/horner.o src/mxv.o src/qerror.o src/trapz.o src/trisol.o

libqnum.a: $(OBJECTS)
	$(AR) rcs $@ $(OBJECTS)

%.o: %.f include/qstate.inc
	$(FC) $(FFLAGS) -Iinclude -c $< -o $@

testing/qtest: testing/qtest.o libqnum.a
	$(FC) $^ -o $@

test: testing/qtest
	cd testing && ./qtest

clean:
	rm -f src/*.o testing/*.o testing/qtest libqnum.a

.PHONY: test clean
