import { Component, type ReactNode } from 'react';
import { Failure } from '../ui/states';

/** Keeps a bug in one screen from blanking the whole window. React offers this only to classes. */
export class CrashBarrier extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  override render() {
    const { error } = this.state;
    return error ? (
      <Failure error={error} retry={() => this.setState({ error: undefined })} />
    ) : (
      this.props.children
    );
  }
}
