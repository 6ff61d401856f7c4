program strongest_extension
  implicit none
  character(len=*), parameter :: lower = 'abcdefghijklmnopqrstuvwxyz'
  character(len=*), parameter :: upper = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'
  character(len=1000) :: class_name
  integer :: n, i
  character(len=200), allocatable :: extensions(:)
  integer, allocatable :: d(:)

  read (*, '(a)') class_name
  read (*, *) n
  allocate (extensions(n))
  read (*, *) extensions
  d = [(occurrences(extensions(i), upper) - occurrences(extensions(i), lower), i = 1, n)]
  print '(a)', trim(class_name) // '.' // trim(extensions(maxloc(d, dim=1)))

contains

  integer function occurrences(string, set)
    character(len=*), intent(in) :: string, set
    integer :: at

    occurrences = count([(index(set, string(at:at)) /= 0, at = 1, len_trim(string))])
  end function occurrences
end program strongest_extension
