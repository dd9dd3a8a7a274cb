import Glibc

/// Runs work that blocks for long on a thread of its own. Dispatch has only a limited pool of them.
package func detachThread(_ work: @escaping @Sendable () -> Void) {
  final class Box {
    let work: () -> Void
    init(_ work: @escaping () -> Void) { self.work = work }
  }
  var thread = pthread_t()
  let box = Unmanaged.passRetained(Box(work))
  let start: @convention(c) (UnsafeMutableRawPointer?) -> UnsafeMutableRawPointer? = { box in
    box.map { Unmanaged<Box>.fromOpaque($0).takeRetainedValue() }?.work()
    return nil
  }
  // Threads run out only for a moment, or else the process can do nothing useful anyway.
  while pthread_create(&thread, nil, start, box.toOpaque()) != 0 { usleep(10_000) }
  pthread_detach(thread)
}
