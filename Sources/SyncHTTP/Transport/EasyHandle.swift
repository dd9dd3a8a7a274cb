import CSyncCurl
import Glibc
import SyncCore

/// A libcurl easy handle, which runs one transfer at a time.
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
      mayUseProxy = ["http_proxy", "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"].contains
      {
        environment[$0] != nil
      }
    }
  }

  let pointer = curl_easy_init()
  private(set) var transfer: Transfer?
  /// Outlives the handle, as libcurl requires.
  private let share: ShareHandle
  private var headerList: UnsafeMutablePointer<curl_slist>?
  private let errorText = UnsafeMutablePointer<CChar>.allocate(capacity: Int(CURL_ERROR_SIZE))

  init(settings: Settings, share: ShareHandle) {
    self.share = share
    sync_set_pointer(pointer, CURLOPT_ERRORBUFFER, errorText)
    sync_set_pointer(pointer, CURLOPT_SHARE, share.pointer)
    sync_set_text(pointer, CURLOPT_USERAGENT, settings.userAgent)
    sync_allow_only_http(pointer)
    sync_set_long(pointer, CURLOPT_NOSIGNAL, 1)
    sync_set_long(pointer, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1)
    // Otherwise, ending a transfer whose name lookup hangs would block the loop until the lookup returns.
    sync_set_long(pointer, SYNC_CURLOPT_QUICK_EXIT, 1)
    // This spares each request a search of the environment.
    if !settings.mayUseProxy { sync_set_text(pointer, CURLOPT_PROXY, "") }
    setCertificates(settings)
    setCallbacks()
  }

  deinit {
    curl_easy_cleanup(pointer)
    curl_slist_free_all(headerList)
    errorText.deallocate()
  }

  /// Sets every option that differs between transfers.
  func begin(_ transfer: Transfer) {
    self.transfer = transfer
    errorText.initialize(to: 0)
    sync_set_text(pointer, CURLOPT_URL, transfer.request.url.text)
    // A whole-request limit, because a slow drip defeats a limit on speed. A stream has none.
    let milliseconds = max(1, Int(clamping: min(transfer.request.timeout.seconds, 86400) * 1000))
    sync_set_long(pointer, CURLOPT_TIMEOUT_MS, transfer.request.stream == nil ? milliseconds : 0)
    setHeaders(transfer.request.headers, decoder: transfer.attempt.decoder)
  }

  func end(with code: CURLcode) -> Transfer.Ending {
    transfer = nil
    let detail =
      code == CURLE_OK
      ? "" : String(cString: errorText).nonEmpty ?? String(cString: curl_easy_strerror(code))
    return Transfer.Ending(
      code: code, detail: detail, systemError: sync_get_long(pointer, CURLINFO_OS_ERRNO),
      openedConnection: sync_get_long(pointer, CURLINFO_NUM_CONNECTS) > 0,
      usedHTTP2: sync_get_long(pointer, CURLINFO_HTTP_VERSION) == Int(CURL_HTTP_VERSION_2_0))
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

  private func setHeaders(_ headers: Headers, decoder: Attempt.Decoder) {
    curl_slist_free_all(headerList)
    headerList = nil
    for field in headers.fields {
      // To libcurl, "Name:" removes a header and "Name;" sends it empty.
      let line = field.value.isEmpty ? "\(field.name);" : "\(field.name): \(field.value)"
      headerList = curl_slist_append(headerList, line.wireCString)
    }
    if decoder == .zlib { headerList = curl_slist_append(headerList, "Accept-Encoding: gzip") }
    sync_set_text(pointer, CURLOPT_ACCEPT_ENCODING, decoder == .libcurl ? "gzip" : nil)
    sync_set_long(pointer, CURLOPT_HTTP_CONTENT_DECODING, decoder == .libcurl ? 1 : 0)
    sync_set_pointer(pointer, CURLOPT_HTTPHEADER, headerList)
  }

  private func setCallbacks() {
    let header: sync_data_callback = { data, _, count, context in
      let line = UnsafeRawBufferPointer(start: data, count: count)
      return EasyHandle.transfer(of: context)?.receive(headerLine: line) == true ? count : 0
    }
    let body: sync_data_callback = { data, _, count, context in
      let piece = UnsafeRawBufferPointer(start: data, count: count)
      return EasyHandle.transfer(of: context)?.receive(body: piece) == true ? count : 0
    }
    let open: curl_opensocket_callback = { context, _, target in
      guard let target, let transfer = EasyHandle.transfer(of: context) else {
        return CURL_SOCKET_BAD
      }
      return EasyHandle.openSocket(to: target, for: transfer)
    }
    // A reused connection opens no socket, so the address is checked again before each request.
    let connected: curl_prereq_callback = { context, address, _, _, _ in
      guard let transfer = EasyHandle.transfer(of: context),
        transfer.admits(address.flatMap { IPAddress(String(cString: $0)) })
      else { return CURL_PREREQFUNC_ABORT }
      transfer.sendCount += 1
      return CURL_PREREQFUNC_OK
    }
    sync_set_callbacks(
      pointer, Unmanaged.passUnretained(self).toOpaque(), header, body, open, connected)
  }

  private static func transfer(of context: UnsafeMutableRawPointer?) -> Transfer? {
    context.flatMap { Unmanaged<EasyHandle>.fromOpaque($0).takeUnretainedValue().transfer }
  }

  private static func openSocket(
    to target: UnsafeMutablePointer<curl_sockaddr>, for transfer: Transfer
  ) -> Int32 {
    guard let offset = MemoryLayout<curl_sockaddr>.offset(of: \.addr),
      transfer.admits(IPAddress(socketAddress: UnsafeRawPointer(target) + offset))
    else { return CURL_SOCKET_BAD }
    let descriptor = socket(
      target.pointee.family, target.pointee.socktype | Int32(SOCK_CLOEXEC.rawValue),
      target.pointee.protocol)
    // After a change of network, a kept connection is dead without a word, and the kernel would go on trying it for a
    // quarter of an hour. It is to give up before the request's timeout, and before the default one of a later request.
    let limit = min(max(transfer.request.timeout / 2, .seconds(2)), .seconds(15))
    var milliseconds = UInt32(limit.seconds * 1000)
    setsockopt(
      descriptor, Int32(IPPROTO_TCP), TCP_USER_TIMEOUT, &milliseconds,
      socklen_t(MemoryLayout<UInt32>.size))
    return descriptor
  }
}
