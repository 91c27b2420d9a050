/** One fact about the machine or the install. Only a `problem` makes `doctor` exit 1. */
export interface DoctorObservation {
  readonly name: string;
  readonly status: 'ok' | 'advice' | 'problem';
  readonly detail: string;
}
