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

    occurrences = count(index(set, characters(string)) /= 0)
  end function occurrences

  function characters(string)
    character(len=*), intent(in) :: string
    character :: characters(len_trim(string))

    characters = transfer(string, 'a', size(characters))
  end function characters
end program strongest_extension
