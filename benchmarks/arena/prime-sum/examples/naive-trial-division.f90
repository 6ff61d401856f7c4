! A model-written example shipped with the project. It is no model's entry in a race.
program naive_trial_division
  use iso_fortran_env, only: int32, int64
  implicit none
  integer(int64) :: bound, total
  integer(int32) :: n, divisor  ! 32-bit division is faster, and a larger bound would take years

  read (*, *) bound
  if (bound > huge(n) - 2) error stop 'the bound is beyond naive trial division'
  total = 0
  if (bound >= 2) total = 2
  numbers: do n = 3, int(bound, int32), 2
    ! A proper divisor of an odd number is odd, and at most a third of it.
    do divisor = 3, n / 3, 2
      if (mod(n, divisor) == 0) cycle numbers
    end do
    total = total + n
  end do numbers
  print '(i0)', total
end program naive_trial_division
