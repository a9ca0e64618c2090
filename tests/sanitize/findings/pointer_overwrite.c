// RUN: %{both acc}
struct Field {
  double time;
  double* values;
};

int main(void) {
  double values[4] = {0};
  struct Field field = {0, values};
#pragma acc enter data copyin(field)
#pragma acc enter data copyin(field.values[0 : 4])
  field.time = 2;
#ifdef WRONG
#pragma acc update device(field)
#else
#pragma acc update device(field.time)
#endif
#pragma acc serial present(field)
  {
    // CHECK: :[[@LINE+2]]:{{.*}} error: {{.*}} since 'field.values' was overwritten [pointer-overwrite]
    // CHECK: pointer_overwrite.c:14:{{.*}} note: this copies the host's pointer over the attached one
    field.values[0] = field.time;
  }
#ifndef WRONG
#pragma acc exit data copyout(field.values[0 : 4])
#endif
  return values[0] == 2 ? 0 : 3;
}
