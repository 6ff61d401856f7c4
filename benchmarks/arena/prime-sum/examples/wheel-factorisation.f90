! A model-written example shipped with the project. It is no model's entry in a race.
program wheel_factorisation
  use iso_fortran_env, only: int8, int64
  implicit none
  integer(int64), parameter :: axle(3) = [2, 3, 5]
  integer(int64), parameter :: gap(0:7) = [6, 4, 2, 4, 2, 4, 6, 2]  ! from 1 to 7, 11, 13, 17, 19, 23, 29, 31
  integer(int64) :: bound, total, p, q, i, j
  integer(int8), allocatable :: struck(:)  ! the candidate m has the index 8 * m / 30

  read (*, *) bound
  allocate (struck(0:8 * bound / 30), source=0_int8)
  total = sum(axle, mask=axle <= bound)
  p = 7
  i = 1
  do while (p <= bound)
    if (struck(i) == 0) then
      total = total + p
      if (p <= bound / p) then
        q = p
        j = i
        do while (p * q <= bound)
          struck(8 * p * q / 30) = 1
          q = q + gap(iand(j, 7_int64))
          j = j + 1
        end do
      end if
    end if
    p = p + gap(iand(i, 7_int64))
    i = i + 1
  end do
  print '(i0)', total
end program wheel_factorisation
