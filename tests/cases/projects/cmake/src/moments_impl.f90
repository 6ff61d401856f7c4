submodule (moments) moments_impl
  implicit none

contains

  pure module function mean(x) result(m)
    real(dp), intent(in) :: x(:)
    real(dp) :: m

    m = sum(x) / size(x)
  end function mean

  module procedure variance
    real(dp) :: centre
    integer :: i

    centre = mean(x)
    v = 0.0_dp
    do i = 1, size(x)
      v = v + (x(i) - centre)**2
    end do
    v = v / (size(x) - 1)
  end procedure variance

end submodule moments_impl
