import CSyncCurl
import Glibc
import SyncCore

/// The libcurl easy handle of one transfer.
///
/// A handle is never used twice, since it would carry state over, such as its count of dead connections. What is worth
/// keeping (connections, names, certificates and TLS sessions) is kept by the loop's multi and share handles.
final class EasyHandle {
  struct Settings {
    let userAgent: String
    let caBundle: String?
    let caFolder: String?
    let mayUseProxy: Bool

    /// libcurl reads the proxy variables itself, but leaves those for certificates to the program.
    init(userAgent: String, environment: Environment) {
      self.userAgent = userAgent
      caBundle = environment["CURL_CA_BUNDLE"] ?? environment["SSL_CERT_FILE"]
      caFolder = environment["SSL_CERT_DIR"]
      mayUseProxy = ["http_proxy", "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"].contains {
        environment[$0] != nil
      }
    }
  }

  let pointer = curl_easy_init()
  let transfer: Transfer
  private var headerList: UnsafeMutablePointer<curl_slist>?
  /// Outlives the handle, as libcurl requires.
  private let share: ShareHandle
  private let errorText = UnsafeMutablePointer<CChar>.allocate(capacity: Int(CURL_ERROR_SIZE))

  init(for transfer: Transfer, settings: Settings, tlsSessions: ShareHandle) {
    self.transfer = transfer
    // A pool of its own, since other requests would join an HTTP/2 connection that is merely new.
    share = transfer.attempt.needsOwnConnection ? ShareHandle(CURL_LOCK_DATA_CONNECT) : tlsSessions
    let request = transfer.request
    errorText.initialize(to: 0)
    sync_set_pointer(pointer, CURLOPT_ERRORBUFFER, errorText)
    sync_set_pointer(pointer, CURLOPT_SHARE, share.pointer)
    sync_set_text(pointer, CURLOPT_URL, request.url.text)
    sync_set_text(pointer, CURLOPT_USERAGENT, settings.userAgent)
    sync_allow_only_http(pointer)
    sync_set_long(pointer, CURLOPT_NOSIGNAL, 1)
    sync_set_long(pointer, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1)
    // Otherwise, ending a transfer whose name lookup hangs would block the loop until the lookup returns.
    sync_set_long(pointer, SYNC_CURLOPT_QUICK_EXIT, 1)
    // This spares each request a search of the environment.
    if !settings.mayUseProxy { sync_set_text(pointer, CURLOPT_PROXY, "") }
    // A whole-request limit, because a slow drip defeats a limit on speed.
    if request.stream == nil {
      let milliseconds = Int(clamping: min(request.timeout, .days(1)).seconds * 1000)
      sync_set_long(pointer, CURLOPT_TIMEOUT_MS, max(1, milliseconds))
    }
    if request.url.isSecure { setCertificates(settings) }
    setHeaders()
    setCallbacks()
  }

  deinit {
    curl_easy_cleanup(pointer)
    curl_slist_free_all(headerList)
    errorText.deallocate()
  }

  func ending(with code: CURLcode) -> Transfer.Ending {
    let detail =
      code == CURLE_OK ? "" : String(cString: errorText).nonEmpty ?? String(cString: curl_easy_strerror(code))
    return Transfer.Ending(
      code: code, detail: detail, systemError: sync_get_long(pointer, CURLINFO_OS_ERRNO),
      openedConnection: sync_get_long(pointer, CURLINFO_NUM_CONNECTS) > 0)
  }

  private func setCertificates(_ settings: Settings) {
    if let bundle = settings.caBundle { sync_set_text(pointer, CURLOPT_CAINFO, bundle) }
    // Debian sets both a bundle and a folder, and with both libcurl parses the bundle for every connection.
    if let folder = settings.caFolder {
      sync_set_text(pointer, CURLOPT_CAPATH, folder)
    } else if settings.caBundle != nil || sync_get_text(pointer, SYNC_CURLINFO_CAINFO) != nil {
      sync_set_text(pointer, CURLOPT_CAPATH, nil)
    }
  }

  private func setHeaders() {
    transfer.request.headers.forEachLine { field in
      guard let colon = field.firstIndex(of: UInt8(ascii: ":")) else { return }
      // To libcurl, "Name:" removes a header and "Name;" sends it empty.
      withUnsafeTemporaryAllocation(of: UInt8.self, capacity: field.count + 2) { line in
        line.initialize(repeating: 0)
        _ = line.update(fromContentsOf: field[...colon])
        if colon + 1 == field.count { line[colon] = UInt8(ascii: ";") } else { line[colon + 1] = 32 }
        _ = line[(colon + 2)...].update(fromContentsOf: field[(colon + 1)...])
        headerList = line.withMemoryRebound(to: CChar.self) { curl_slist_append(headerList, $0.baseAddress) }
      }
    }
    let decoder = transfer.attempt.decoder
    switch decoder {
    case .zlib: headerList = curl_slist_append(headerList, "Accept-Encoding: gzip")
    case .libcurl: sync_set_text(pointer, CURLOPT_ACCEPT_ENCODING, "gzip")
    case .caller: break
    }
    sync_set_long(pointer, CURLOPT_HTTP_CONTENT_DECODING, decoder == .libcurl ? 1 : 0)
    sync_set_pointer(pointer, CURLOPT_HTTPHEADER, headerList)
  }

  private func setCallbacks() {
    let header: sync_data_callback = { data, _, count, context in
      let line = UnsafeRawBufferPointer(start: data, count: count)
      return Transfer.from(context)?.receive(headerLine: line) == true ? count : 0
    }
    let body: sync_data_callback = { data, _, count, context in
      let piece = UnsafeRawBufferPointer(start: data, count: count)
      return Transfer.from(context)?.receive(body: piece) == true ? count : 0
    }
    let open: curl_opensocket_callback = { context, _, target in
      guard let target, let transfer = Transfer.from(context) else { return CURL_SOCKET_BAD }
      return EasyHandle.openSocket(to: target, for: transfer)
    }
    // A reused connection opens no socket, so the address is checked again before each request.
    let connected: curl_prereq_callback = { context, address, _, _, _ in
      guard let transfer = Transfer.from(context), transfer.admits(address.flatMap { IPAddress(String(cString: $0)) })
      else { return CURL_PREREQFUNC_ABORT }
      transfer.sendCount += 1
      return CURL_PREREQFUNC_OK
    }
    sync_set_callbacks(pointer, Unmanaged.passUnretained(transfer).toOpaque(), header, body, open, connected)
  }

  private static func openSocket(to target: UnsafeMutablePointer<curl_sockaddr>, for transfer: Transfer) -> Int32 {
    guard let offset = MemoryLayout<curl_sockaddr>.offset(of: \.addr),
      transfer.admits(IPAddress(socketAddress: UnsafeRawPointer(target) + offset))
    else { return CURL_SOCKET_BAD }
    let descriptor = socket(
      target.pointee.family, target.pointee.socktype | Int32(SOCK_CLOEXEC.rawValue), target.pointee.protocol)
    // After a change of network, a kept connection is dead without a word, and the kernel would go on trying it for a
    // quarter of an hour. It is to give up while the request still has time for another.
    let patience = min(max(transfer.request.timeout / 2, .seconds(2)), .seconds(60))
    var milliseconds = UInt32(patience.seconds * 1000)
    setsockopt(descriptor, Int32(IPPROTO_TCP), TCP_USER_TIMEOUT, &milliseconds, socklen_t(MemoryLayout<UInt32>.size))
    return descriptor
  }
}

extension Transfer {
  fileprivate static func from(_ context: UnsafeMutableRawPointer?) -> Transfer? {
    context.map { Unmanaged<Transfer>.fromOpaque($0).takeUnretainedValue() }
  }
}
