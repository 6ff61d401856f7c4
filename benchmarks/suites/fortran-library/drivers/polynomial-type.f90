program driver
  ! No `only`: the operators may be bound to the type. Variables are local, so that no exported name clashes with one.
  use polynomials
  implicit none
  call driver_run()
contains
  subroutine driver_run()
    use, intrinsic :: iso_fortran_env, only: int64
    type(polynomial) :: p, q, copy, unset
    integer(int64) :: c(20), s, x
    integer :: n
    logical :: same

    read *, n, c(:n)
    p = from_coefficients(c(:n))
    read *, n, c(:n)
    q = from_coefficients(c(:n))
    read *, s, x
    call driver_show(unset, x)
    call driver_show(p + q, x)
    call driver_show(p - q, x)
    call driver_show(p * q, x)
    call driver_show(s * p, x)
    call driver_show(p%derivative(), x)
    call driver_show(unset * p + q, x)
    same = p == q
    print *, same
    copy = p
    p = p * p
    call driver_show(p, x)
    call driver_show(copy, x)
  end subroutine

  subroutine driver_show(r, x)
    use, intrinsic :: iso_fortran_env, only: int64
    type(polynomial), intent(in) :: r
    integer(int64), intent(in) :: x
    integer :: k, highest
    integer(int64) :: value
    highest = r%degree()
    value = r%at(x)
    print *, highest, value
    do k = 0, highest + 1
      value = r%coefficient(k)
      print *, value
    end do
  end subroutine
end program
