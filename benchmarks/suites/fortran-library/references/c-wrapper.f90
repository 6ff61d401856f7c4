module catalogues
  use, intrinsic :: iso_c_binding
  implicit none
  private

  type, public :: catalogue
    type(c_ptr) :: handle = c_null_ptr
  contains
    procedure :: create, destroy, put, get, name_at
  end type

  type, bind(c) :: series
    type(c_ptr) :: name
    integer(c_size_t) :: length
    type(c_ptr) :: values
  end type

  interface
    type(c_ptr) function registry_new() bind(c)
      import
    end function
    subroutine registry_free(r) bind(c)
      import
      type(c_ptr), value :: r
    end subroutine
    type(c_ptr) function registry_at(r, position) bind(c)
      import
      type(c_ptr), value :: r
      integer(c_size_t), value :: position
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
    integer(c_size_t) function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
    end function
  end interface
contains
  subroutine create(self)
    class(catalogue), intent(inout) :: self
    call self%destroy()
    self%handle = registry_new()
  end subroutine

  subroutine destroy(self)
    class(catalogue), intent(inout) :: self
    if (c_associated(self%handle)) call registry_free(self%handle)
    self%handle = c_null_ptr
  end subroutine

  subroutine put(self, name, values)
    class(catalogue), intent(inout) :: self
    character(*), intent(in) :: name
    real(c_double), intent(in) :: values(:)
    call registry_put(self%handle, trim(name) // c_null_char, values, size(values, kind=c_size_t))
  end subroutine

  subroutine get(self, name, values)
    class(catalogue), intent(in) :: self
    character(*), intent(in) :: name
    real(c_double), allocatable, intent(out) :: values(:)
    type(c_ptr) :: address
    type(series), pointer :: s
    real(c_double), pointer :: stored(:)
    address = registry_find(self%handle, trim(name) // c_null_char)
    if (.not. c_associated(address)) return
    call c_f_pointer(address, s)
    allocate (values(s%length))
    if (s%length == 0) return
    call c_f_pointer(s%values, stored, [s%length])
    values = stored
  end subroutine

  function name_at(self, i) result(name)
    class(catalogue), intent(in) :: self
    integer, intent(in) :: i
    character(:), allocatable :: name
    type(c_ptr) :: address
    type(series), pointer :: s
    character(kind=c_char), pointer :: letters(:)
    name = ''
    if (i < 1) return
    address = registry_at(self%handle, int(i - 1, c_size_t))
    if (.not. c_associated(address)) return
    call c_f_pointer(address, s)
    call c_f_pointer(s%name, letters, [strlen(s%name)])
    name = transfer(letters, repeat(' ', size(letters)))
  end function
end module
