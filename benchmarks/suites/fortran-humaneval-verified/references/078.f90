program hex_key
  implicit none
  character(len=1000) :: s

  read (*, '(a)') s
  print '(i0)', occurrences(s, '2357BD')

contains

  integer function occurrences(string, set)
    character(len=*), intent(in) :: string, set
    integer :: at

    occurrences = count([(index(set, string(at:at)) /= 0, at = 1, len_trim(string))])
  end function occurrences
end program hex_key
