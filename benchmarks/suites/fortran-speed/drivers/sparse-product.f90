program driver
  use, intrinsic :: iso_fortran_env, only: real64
  use seeded, only: start, fill, draw, summarise, checksum
  use sparse_algebra, only: multiply
  implicit none
  integer, allocatable :: a_start(:), a_column(:), b_start(:), b_column(:), c_start(:), c_column(:)
  real(real64), allocatable :: a_value(:), b_value(:), c_value(:)
  integer :: seed, n, longest, products, p, entries
  read *, seed, n, longest, products
  call start(seed)
  allocate (c_start(n + 1))
  do p = 1, products
    call make(a_start, a_column, a_value)
    call make(b_start, b_column, b_value)
    c_start = 0
    call multiply(n, a_start, a_column, a_value, b_start, b_column, b_value, c_start, c_column, c_value)
    if (.not. (allocated(c_column) .and. allocated(c_value))) error stop 'c_column or c_value is not allocated'
    entries = c_start(n + 1) - 1
    if (min(size(c_column), size(c_value)) < entries) error stop 'c_column or c_value is too short'
    print *, checksum(c_start, n + 1)
    print *, checksum(c_column, entries)
    call summarise(c_value, entries)
  end do
contains
  subroutine make(first, column, value)
    integer, allocatable, intent(out) :: first(:), column(:)
    real(real64), allocatable, intent(out) :: value(:)
    integer :: i
    allocate (first(n + 1))
    first(1) = 1
    call draw(first(2:), n, longest + 1)
    do i = 1, n
      first(i + 1) = first(i) + first(i + 1) - 1
    end do
    allocate (column(first(n + 1) - 1), value(first(n + 1) - 1))
    call draw(column, size(column), n)
    call fill(value, size(value))
  end subroutine
end program
