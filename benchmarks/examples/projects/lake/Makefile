OBJECTS = base.o water.o solvers.o forcing.o column.o output.o
lake: $(OBJECTS) main.f90
	gfortran -O2 -o $@ main.f90 $(OBJECTS)
%.o: %.f90
	gfortran -O2 -c $<
water.o solvers.o forcing.o: base.o
column.o: water.o solvers.o forcing.o
output.o: column.o
