// Arguments and the exit code pass through, and a run that proves nothing is an error.
// RUN: gcc %{acc} %s -o %t
// RUN: ferry run %t --help run -- 'a b' | FileCheck %s --check-prefix=ARGUMENTS
// ARGUMENTS: [--help][run][--][a b]
// RUN: ferry run %t fail; test $? = 7
// RUN: ferry run %t crash 2>%t.log; test $? = 134
// RUN: FileCheck %s --check-prefix=SIGNAL < %t.log
// SIGNAL: ended by a signal: Aborted
// RUN: ferry run sh -c %t

// RUN: not ferry run --memory 1K %t 2>&1 | FileCheck %s --check-prefix=FULL
// FULL: device memory allocation fail

// RUN: gcc %s -o %t.serial
// RUN: ferry run %t.serial 2>%t.log; test $? = 2
// RUN: FileCheck %s --check-prefix=HOST < %t.log
// HOST: error: '{{.*}}' stayed on the host

// RUN: not env ACC_DEVICE_TYPE=HOST ferry run %t 2>&1 | FileCheck %s --check-prefix=SETTING
// SETTING: ACC_DEVICE_TYPE=HOST would keep the program on the host

// RUN: not ferry run %t.absent 2>&1 | FileCheck %s --check-prefix=ABSENT
// ABSENT: cannot run '{{.*}}.absent': No such file or directory
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char** argv) {
  char buffer[4096] = {0};
#pragma acc serial copy(buffer)
  buffer[0] = 1;
  for (int i = 1; i < argc; i++) printf("[%s]", argv[i]);
  if (argc > 1 && strcmp(argv[1], "crash") == 0) abort();
  return argc > 1 && strcmp(argv[1], "fail") == 0 ? 7 : 1 - buffer[0];
}
