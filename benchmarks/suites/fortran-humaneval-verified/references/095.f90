program check_dict_case
  implicit none
  character(len=*), parameter :: lower = 'abcdefghijklmnopqrstuvwxyz'
  character(len=*), parameter :: upper = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'
  logical :: all_lower, all_upper
  character(len=1000) :: s
  integer :: first, last
  character(len=:), allocatable :: text

  read (*, '(a)') s
  all_lower = index(s, ':') /= 0
  all_upper = all_lower
  do
    last = index(s, "':")
    if (last == 0) exit
    first = index(s(:last - 1), "'", back=.true.)
    text = s(first:last)
    if (scan(text, lower) == 0 .or. scan(text, upper) /= 0) all_lower = .false.
    if (scan(text, upper) == 0 .or. scan(text, lower) /= 0) all_upper = .false.
    s = s(last + 1:)
  end do
  print '(a)', trim(merge('true ', 'false', all_lower .or. all_upper))
end program check_dict_case
