! A model-written example shipped with the project. It is no model's entry in a race.
program square_root_trial_division
  use iso_fortran_env, only: int64
  implicit none
  integer(int64) :: bound, total, n

  read (*, *) bound
  total = 0
  do n = 2, bound
    if (is_prime(n)) total = total + n
  end do
  print '(i0)', total

contains

  pure logical function is_prime(number)
    integer(int64), intent(in) :: number
    integer(int64) :: divisor

    is_prime = number == 2
    if (mod(number, 2_int64) == 0) return
    divisor = 3
    do while (divisor * divisor <= number)
      if (mod(number, divisor) == 0) return
      divisor = divisor + 2
    end do
    is_prime = .true.
  end function is_prime
end program square_root_trial_division
