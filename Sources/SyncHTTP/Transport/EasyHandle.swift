import CSyncCurl
import SyncCore

/// A libcurl easy handle, which runs one transfer at a time.
final class EasyHandle {
  private static let longestTimeout = Duration.days(1)
  private static let noTimeout = 0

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
    sync_set_flag(pointer, CURLOPT_NOSIGNAL, true)
    sync_set_flag(pointer, CURLOPT_SUPPRESS_CONNECT_HEADERS, true)
    sync_set_flag(pointer, CURLOPT_HTTP_CONTENT_DECODING, false)
    // Otherwise, ending a transfer whose name lookup hangs would block the loop until the lookup
    // returns.
    sync_set_flag(pointer, SYNC_CURLOPT_QUICK_EXIT, true)
    // This spares each request a search of the environment.
    if settings.proxies.isEmpty { sync_set_text(pointer, CURLOPT_PROXY, "") }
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
    sync_set_text(pointer, CURLOPT_URL, transfer.request.url.requestText)
    setTimeout(for: transfer.request)
    setHeaders(of: transfer.request)
    setBody(transfer.request.body)
  }

  func end(with code: CURLcode) -> Transfer.Ending {
    transfer = nil
    return Transfer.Ending(
      code: code,
      detail: explanation(of: code),
      systemError: sync_get_long(pointer, CURLINFO_OS_ERRNO),
      openedConnection: sync_get_long(pointer, CURLINFO_NUM_CONNECTS) > 0,
      usedHTTP2: sync_get_long(pointer, CURLINFO_HTTP_VERSION) == Int(CURL_HTTP_VERSION_2_0)
    )
  }

  private func explanation(of code: CURLcode) -> String {
    if code == CURLE_OK { return "" }
    return String(cString: errorText).nonEmpty ?? String(cString: curl_easy_strerror(code))
  }

  private func setCertificates(_ settings: Settings) {
    if let bundle = settings.caBundle { sync_set_text(pointer, CURLOPT_CAINFO, bundle) }
    let hasBundle = settings.caBundle != nil || sync_get_text(pointer, SYNC_CURLINFO_CAINFO) != nil
    if let folder = settings.caFolder {
      sync_set_text(pointer, CURLOPT_CAPATH, folder)
    } else if hasBundle {
      // Debian sets both a bundle and a folder, and with both libcurl parses the bundle for every
      // connection.
      sync_set_text(pointer, CURLOPT_CAPATH, nil)
    }
  }

  /// A whole-request limit, because a slow drip defeats a limit on speed. A stream has none.
  private func setTimeout(for request: Request) {
    let milliseconds = max(1, min(request.timeout, Self.longestTimeout).wholeMilliseconds)
    sync_set_long(pointer, CURLOPT_TIMEOUT_MS, request.isStream ? Self.noTimeout : milliseconds)
  }

  private func setBody(_ body: [UInt8]?) {
    guard let body else { return sync_set_flag(pointer, CURLOPT_HTTPGET, true) }
    sync_post(pointer, body, body.count)
  }

  private func setHeaders(of request: Request) {
    curl_slist_free_all(headerList)
    headerList = nil
    for field in request.headers.fields {
      // To libcurl, "Name:" removes a header and "Name;" sends it empty.
      let line = field.value.isEmpty ? field.name + ";" : field.name + ": " + field.value
      headerList = line.withWireCString { curl_slist_append(headerList, $0) }
    }
    if request.wantsDecodedBody {
      headerList = curl_slist_append(headerList, "Accept-Encoding: gzip")
    }
    sync_set_pointer(pointer, CURLOPT_HTTPHEADER, headerList)
  }
}
