/// An object as the argument that libevent hands back to a callback. That does not keep it alive,
/// so the object has to take its callbacks away before it goes.
func context(_ object: some AnyObject) -> UnsafeMutableRawPointer {
  Unmanaged.passUnretained(object).toOpaque()
}

/// The object stays alive until `body` has ended, even if that drops its last owner.
func withObject<Object: AnyObject>(at context: UnsafeMutableRawPointer?, _ body: (Object) -> Void) {
  guard let context else { return }
  withExtendedLifetime(Unmanaged<Object>.fromOpaque(context).takeUnretainedValue(), body)
}
