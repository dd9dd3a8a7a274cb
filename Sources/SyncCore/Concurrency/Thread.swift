import Glibc

/// Runs work that blocks for long on a thread of its own. Dispatch has only a limited pool of them.
package func detachThread(_ work: @escaping @Sendable () -> Void) {
  let start: @convention(c) (UnsafeMutableRawPointer?) -> UnsafeMutableRawPointer? = { context in
    if let context { Unmanaged<ThreadWork>.fromOpaque(context).takeRetainedValue().run() }
    return nil
  }
  let context = Unmanaged.passRetained(ThreadWork(work)).toOpaque()
  var thread = pthread_t()
  // Threads run out only for a moment, or else the process can do nothing useful anyway.
  while pthread_create(&thread, nil, start, context) != 0 {
    usleep(10_000)
  }
  pthread_detach(thread)
}

private final class ThreadWork {
  let run: () -> Void

  init(_ run: @escaping () -> Void) {
    self.run = run
  }
}
