program csr_products
  use iso_fortran_env, only: int64
  implicit none
  integer :: m, n, nnz, i
  integer, allocatable :: ptr(:), col(:)
  integer(int64), allocatable :: val(:), x(:), y(:), z(:)

  read (*, *) m, n, nnz
  allocate (ptr(m + 1), col(nnz))
  allocate (val(nnz), x(n), y(m), z(n), source=0_int64)
  read (*, *) ptr, col, val, x
  do i = 1, m
    associate (columns => col(ptr(i):ptr(i + 1) - 1), values => val(ptr(i):ptr(i + 1) - 1))
      y(i) = sum(values * x(columns))
      z(columns) = z(columns) + values * y(i)
    end associate
  end do
  print *, y, z
end program csr_products
