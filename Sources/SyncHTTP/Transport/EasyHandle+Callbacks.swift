import CSyncCurl
import Glibc
import SyncCore

// libcurl's callbacks, which pass all that happens on to the handle's transfer.
extension EasyHandle {
  private static let shortestDeadConnectionTimeout = Duration.seconds(2)
  private static let longestDeadConnectionTimeout = Duration.seconds(15)

  func setCallbacks() {
    // To take fewer bytes than are offered ends the transfer.
    let onHeader: sync_data_callback = { data, _, count, context in
      guard let transfer = EasyHandle.transfer(of: context) else { return 0 }
      let line = UnsafeRawBufferPointer(start: data, count: count)
      return transfer.receive(headerLine: line) ? count : 0
    }
    let onBody: sync_data_callback = { data, _, count, context in
      guard let transfer = EasyHandle.transfer(of: context) else { return 0 }
      let piece = UnsafeRawBufferPointer(start: data, count: count)
      return transfer.receive(body: piece) ? count : 0
    }
    let onOpenSocket: curl_opensocket_callback = { context, _, target in
      guard let transfer = EasyHandle.transfer(of: context) else { return CURL_SOCKET_BAD }
      guard let target else { return CURL_SOCKET_BAD }
      return EasyHandle.openSocket(to: target, for: transfer)
    }
    // A reused connection opens no socket, so the address is checked again before each request.
    let onConnected: curl_prereq_callback = { context, address, _, port, _ in
      guard let transfer = EasyHandle.transfer(of: context) else { return CURL_PREREQFUNC_ABORT }
      let isAdmitted = transfer.admits(
        address.flatMap { IPAddress(String(cString: $0)) }, port: Int(port))
      guard isAdmitted else { return CURL_PREREQFUNC_ABORT }
      transfer.sendCount += 1
      return CURL_PREREQFUNC_OK
    }
    let context = Unmanaged.passUnretained(self).toOpaque()
    sync_set_callbacks(pointer, context, onHeader, onBody, onOpenSocket, onConnected)
  }

  private static func transfer(of context: UnsafeMutableRawPointer?) -> Transfer? {
    guard let context else { return nil }
    return Unmanaged<EasyHandle>.fromOpaque(context).takeUnretainedValue().transfer
  }

  private static func openSocket(
    to target: UnsafeMutablePointer<curl_sockaddr>, for transfer: Transfer
  ) -> Int32 {
    // An IPv6 address is longer than the field, so it has to be read in place.
    guard let socketAddress = target.pointer(to: \.addr) else { return CURL_SOCKET_BAD }
    // IPv4 and IPv6 have the port in the same place.
    let port = UnsafeRawPointer(socketAddress).loadUnaligned(as: sockaddr_in.self).sin_port
    let isAdmitted = transfer.admits(
      IPAddress(socketAddress: socketAddress), port: Int(UInt16(bigEndian: port)))
    guard isAdmitted else { return CURL_SOCKET_BAD }

    let type = target.pointee.socktype | Int32(SOCK_CLOEXEC.rawValue)
    let descriptor = socket(target.pointee.family, type, target.pointee.protocol)
    setDeadConnectionTimeout(of: descriptor, for: transfer.request)
    return descriptor
  }

  /// After a change of network, a kept connection is dead without a word, and the kernel would go
  /// on trying it for a quarter of an hour. It is to give up before the request's timeout, and
  /// before the default one of a later request.
  private static func setDeadConnectionTimeout(of descriptor: Int32, for request: Request) {
    let wanted = max(request.timeout / 2, shortestDeadConnectionTimeout)
    var milliseconds = UInt32(min(wanted, longestDeadConnectionTimeout).wholeMilliseconds)
    let size = socklen_t(MemoryLayout.size(ofValue: milliseconds))
    setsockopt(descriptor, Int32(IPPROTO_TCP), TCP_USER_TIMEOUT, &milliseconds, size)
  }
}
