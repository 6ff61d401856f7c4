module lagged
  implicit none
  private
  public :: rseed, rdraw
  integer, parameter :: modulus = 1000000
  integer :: table(17), p, q
contains
  subroutine rseed(iseed)
    integer, intent(in) :: iseed
    integer :: i, k
    k = abs(iseed)
    if (k == 0) k = 1802
    do i = 1, 17
      k = mod(171 * mod(k, 30269) + 11, 30269)
      table(i) = 33 * k
    end do
    p = 17
    q = 5
  end subroutine

  subroutine rdraw(mode, n, iout)
    integer, intent(in) :: mode, n
    integer, intent(out) :: iout
    integer :: k
    do
      k = modulo(table(p) - table(q), modulus)
      table(p) = k
      p = modulo(p - 2, 17) + 1
      q = modulo(q - 2, 17) + 1
      if (mode /= 2) exit
      if (k < modulus - mod(modulus, n)) exit
    end do
    select case (mode)
    case (1)
      iout = k
    case (2)
      iout = mod(k, n) + 1
    case (3)
      iout = (k - modulus / 2) / n
    case default
      iout = -k / n
    end select
  end subroutine
end module
