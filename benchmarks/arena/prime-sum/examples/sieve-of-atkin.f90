! A model-written example shipped with the project. It is no model's entry in a race.
program sieve_of_atkin
  use iso_fortran_env, only: int8, int64, real64
  implicit none
  integer(int64) :: bound, total, root, x, y, n
  integer(int8), allocatable :: odd(:)  ! 1 where a number has an odd count of representations

  read (*, *) bound
  allocate (odd(bound), source=0_int8)
  root = int(sqrt(real(bound, real64)), int64) + 1
  do x = 1, root
    ! 4x^2 + y^2, for the remainders 1 and 5 modulo 12
    do y = 1, root, 2
      n = 4 * x * x + y * y
      if (n > bound) exit
      if (mod(n, 12_int64) == 1 .or. mod(n, 12_int64) == 5) odd(n) = 1_int8 - odd(n)
    end do
    ! 3x^2 + y^2, for the remainder 7
    do y = 2, root, 2
      n = 3 * x * x + y * y
      if (n > bound) exit
      if (mod(n, 12_int64) == 7) odd(n) = 1_int8 - odd(n)
    end do
    ! 3x^2 - y^2 with x > y, for the remainder 11
    do y = x - 1, 1, -2
      n = 3 * x * x - y * y
      if (n > bound) exit
      if (mod(n, 12_int64) == 11) odd(n) = 1_int8 - odd(n)
    end do
  end do
  do n = 5, min(root, bound)
    if (odd(n) == 1) odd(n * n:bound:n * n) = 0
  end do
  total = merge(2, 0, bound >= 2) + merge(3, 0, bound >= 3)
  do n = 5, bound
    total = total + n * odd(n)
  end do
  print '(i0)', total
end program sieve_of_atkin
