program sequences
  implicit none
  integer(8), parameter :: modulus = 1000000007
  integer, allocatable :: group(:)
  integer :: n, k, i, u, v, black
  integer(8) :: total
  read *, n, k
  group = [(i, i = 1, n)]
  do i = 1, n - 1
    read *, u, v, black
    u = group(u)
    v = group(v)
    if (black == 0) where (group == u) group = v
  end do
  total = power(n)
  do i = 1, n
    total = modulo(total - power(count(group == i)), modulus)
  end do
  print *, total
contains
  integer(8) function power(base)
    integer, intent(in) :: base
    integer :: j
    power = 1
    do j = 1, k
      power = mod(power * base, modulus)
    end do
  end function
end program
