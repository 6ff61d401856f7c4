program driver
  use, intrinsic :: iso_c_binding
  use catalogues, only: catalogue
  implicit none
  interface
    integer(c_int) function registry_live() bind(c)
      import
    end function
    type(c_ptr) function registry_find(r, name) bind(c)
      import
      type(c_ptr), value :: r
      character(kind=c_char), intent(in) :: name(*)
    end function
    subroutine registry_put(r, name, values, length) bind(c)
      import
      type(c_ptr), value :: r
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), intent(in) :: values(*)
      integer(c_size_t), value :: length
    end subroutine
  end interface
  type(catalogue) :: books(2)
  character(400) :: command, name
  character(:), allocatable :: found
  real(c_double) :: x(20)
  real(c_double), allocatable :: values(:)
  integer :: commands, step, k, n

  read *, commands
  do step = 1, commands
    read *, command, k, name, n, x(1:2 * n:2)
    select case (command)
    case ('create')
      call books(k)%create()
      print *, 'live', registry_live()
    case ('destroy')
      call books(k)%destroy()
      print *, 'live', registry_live(), c_associated(books(k)%handle)
    case ('put')
      call books(k)%put(name, x(1:2 * n:2))
      print *, 'stored', c_associated(registry_find(books(k)%handle, trim(name) // c_null_char))
    case ('put-in-c')
      call registry_put(books(k)%handle, trim(name) // c_null_char, x(1:2 * n:2), int(n, c_size_t))
    case ('get')
      call books(k)%get(name, values)
      if (allocated(values)) then
        print *, 'found', size(values), values
      else
        print *, 'absent'
      end if
    case ('names')
      do n = 0, 6
        found = books(k)%name_at(n)
        print '(3a)', '<', found, '>'
      end do
    end select
  end do
end program
