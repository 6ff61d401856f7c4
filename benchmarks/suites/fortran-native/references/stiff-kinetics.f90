program stiff_kinetics
  use iso_fortran_env, only: dp => real64
  implicit none
  real(dp) :: k1, k2, k3, y(3), trial(3), h, growth, low, high
  integer :: n, step, halving

  read (*, *) k1, k2, k3, y, h, growth, n
  do step = 1, n
    ! y2 fixes y3 and y1, and the sum of the three, which must be conserved, rises with y2.
    low = 0
    high = 1
    do halving = 1, 90
      trial(2) = (low + high) / 2
      trial(3) = y(3) + h * k2 * trial(2)**2
      trial(1) = (y(1) + h * k3 * trial(2) * trial(3)) / (1 + h * k1)
      if (sum(trial) < 1) then
        low = trial(2)
      else
        high = trial(2)
      end if
    end do
    y = trial
    h = h * growth
  end do
  print *, y(1), 10000 * y(2), y(3)
end program stiff_kinetics
