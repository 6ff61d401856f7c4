! A model-written example shipped with the project. It is no model's entry in a race.
program odd_only_sieve
  use iso_fortran_env, only: int8, int64
  implicit none
  integer(int64) :: bound, total, last, i, j
  integer(int8), allocatable :: alive(:)  ! element i stands for 2i + 1

  read (*, *) bound
  last = (bound - 1) / 2
  allocate (alive(last), source=1_int8)
  i = 1
  ! The square of 2i + 1 has the index 2i(i + 1), and its odd multiples lie 2i + 1 elements apart.
  do while (2 * i * (i + 1) <= last)
    if (alive(i) == 1) then
      do j = 2 * i * (i + 1), last, 2 * i + 1
        alive(j) = 0
      end do
    end if
    i = i + 1
  end do
  total = merge(2, 0, bound >= 2)
  do i = 1, last
    total = total + (2 * i + 1) * alive(i)
  end do
  print '(i0)', total
end program odd_only_sieve
