! A line that would pass column 132 is continued.
! RUN: %{finds}
! RUN: %{fixes omp}
! RUN: %{reads}
! FIXED: !$omp target teams distribute parallel do {{.*}} &
! FIXED-NEXT: !$omp& {{.*}}) ! both
subroutine mix(volume_fraction_of_water, volume_fraction_of_vapour, number_of_cells)
  real :: volume_fraction_of_water(*), volume_fraction_of_vapour(*)
! CHECK-COUNT-2: :[[@LINE+1]]:{{.*}} [missing-range]
  !$omp target teams distribute parallel do map(to: volume_fraction_of_water) map(from: volume_fraction_of_vapour) ! both
  do i = 1, number_of_cells
    volume_fraction_of_vapour(i) = 1 - volume_fraction_of_water(i)
  end do
end subroutine

real :: water(4) = 0.25, vapour(4)
call mix(water, vapour, 4)
if (any(vapour /= 0.75)) error stop
end
