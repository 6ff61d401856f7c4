! A model-written example shipped with the project. It is no model's entry in a race.
program classic_sieve
  use iso_fortran_env, only: int64
  implicit none
  integer(int64) :: bound, total, p
  logical, allocatable :: prime(:)

  read (*, *) bound
  allocate (prime(2:bound), source=.true.)
  total = 0
  p = 2
  do while (p * p <= bound)
    if (prime(p)) prime(p * p:bound:p) = .false.
    p = p + 1
  end do
  do p = 2, bound
    if (prime(p)) total = total + p
  end do
  print '(i0)', total
end program classic_sieve
