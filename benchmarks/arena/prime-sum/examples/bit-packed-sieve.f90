! A model-written example shipped with the project. It is no model's entry in a race.
program bit_packed_sieve
  use iso_fortran_env, only: int64
  implicit none
  integer(int64) :: bound, total, p, m
  integer(int64), allocatable :: struck(:)  ! the number m is bit mod(m, 64) of word m / 64

  read (*, *) bound
  allocate (struck(0:bound / 64), source=0_int64)
  p = 2
  do while (p * p <= bound)
    if (.not. btest(struck(shiftr(p, 6)), iand(p, 63_int64))) then
      do m = p * p, bound, p
        struck(shiftr(m, 6)) = ibset(struck(shiftr(m, 6)), iand(m, 63_int64))
      end do
    end if
    p = p + 1
  end do
  total = 0
  do p = 2, bound
    if (.not. btest(struck(shiftr(p, 6)), iand(p, 63_int64))) total = total + p
  end do
  print '(i0)', total
end program bit_packed_sieve
