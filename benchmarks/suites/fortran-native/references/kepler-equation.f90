program kepler_equation
  use iso_fortran_env, only: dp => real64
  implicit none
  integer :: n, i, step
  real(dp) :: e, mean, low, high, middle

  read (*, *) n
  do i = 1, n
    read (*, *) e, mean
    low = mean - 1
    high = mean + 1
    do step = 1, 60
      middle = (low + high) / 2
      if (middle - e * sin(middle) < mean) then
        low = middle
      else
        high = middle
      end if
    end do
    print *, middle
  end do
end program kepler_equation
