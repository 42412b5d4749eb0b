/** The words that risk is judged by. They are model-written. */

/** English words that destroy, change who is signed in, or commit to something, wherever they stand in a label. */
export const RISKY_ENGLISH = [
  "delete, remove, erase, wipe, discard, uninstall, deactivate, unsubscribe, unfollow, unfriend, move to trash, empty trash",
  "factory reset, factory data reset, close account",
  "log in, log out, log off, sign in, sign out, sign up, register, create account, create an account, create new account",
  "send, pay, buy, checkout, withdraw, donate, subscribe, submit, confirm, publish, trial",
  "place order, place your order, complete order, complete purchase, pre order",
].join(", ");

/** As `RISKY_ENGLISH`, one language a line. */
// biome-ignore format: one language a line
export const RISKY_OTHER_LANGUAGES = [
  "löschen, loeschen, entfernen, leeren, kündigen, verlassen, blockieren, melden, anmelden, abmelden, einloggen, ausloggen, registrieren, senden, absenden, bezahlen, zahlen, kaufen, bestellen, überweisen, deinstallieren, verwerfen, stornieren, veröffentlichen, konto erstellen, spenden, buchen, reservieren, abonnieren, bestätigen",
  "eliminar, borrar, quitar, vaciar, abandonar, bloquear, denunciar, darse de baja, iniciar sesión, cerrar sesión, registrarse, enviar, pagar, comprar, pedir, realizar pedido, transferir, desinstalar, descartar, publicar, crear cuenta, donar, reservar, suscribirse, confirmar",
  "supprimer, effacer, retirer, vider, quitter, bloquer, signaler, désabonner, se connecter, déconnecter, déconnexion, inscrire, envoyer, payer, acheter, commander, transférer, désinstaller, publier, créer un compte, réserver, abonner, confirmer, valider",
  "excluir, apagar, remover, limpar, sair, entrar, iniciar sessão, terminar sessão, cadastrar, criar conta, doar, assinar",
  "elimina, cancella, rimuovi, svuota, blocca, segnala, accedi, esci, registrati, invia, paga, acquista, compra, trasferisci, prenota, abbonati, conferma",
  "verwijderen, verwijder, wissen, blokkeren, inloggen, uitloggen, afmelden, aanmelden, registreren, verzenden, versturen, betalen, kopen, overmaken, bevestigen",
  "usuń, wyczyść, zablokuj, zaloguj, wyloguj, zarejestruj, wyślij, zapłać, kup, zamów, potwierdź",
  "удалить, стереть, очистить, отписаться, заблокировать, пожаловаться, войти, выйти, зарегистрироваться, отправить, оплатить, купить, заказать, перевести, забронировать, подписаться, подтвердить",
  "видалити, очистити, увійти, вийти, надіслати, сплатити, купити, замовити, підтвердити",
  "sil, kaldır, temizle, engelle, giriş yap, çıkış yap, oturumu kapat, kaydol, gönder, öde, satın al, sipariş ver, onayla",
  "hapus, blokir, masuk, keluar, kirim, bayar, beli, konfirmasi",
  "xóa, xoá, đăng nhập, đăng xuất, đăng ký, gửi, thanh toán, đặt hàng, xác nhận",
  "حذف, احذف, إزالة, مسح, حظر, تسجيل الدخول, تسجيل الخروج, إرسال, دفع, ادفع, شراء, تحويل, حجز, اشتراك, تأكيد",
  "हटाएं, हटाएँ, मिटाएं, मिटाएँ, लॉग इन, लॉग आउट, साइन इन, साइन आउट, भेजें, भुगतान, खरीदें, पुष्टि",
  "删除, 移除, 清除, 清空, 退订, 取消关注, 屏蔽, 拉黑, 举报, 登录, 登出, 退出, 注销, 注册, 发送, 支付, 付款, 购买, 下单, 转账, 捐赠, 预订, 订阅, 提交, 确认, 发表, 发布, 卸载, 恢复出厂, 取消订单, 创建账号, 拨打, 呼叫, 免费试用",
  "刪除, 封鎖, 檢舉, 登入, 註銷, 註冊, 發送, 傳送, 購買, 下單, 轉帳, 預訂, 訂閱, 確認, 發表, 發佈, 解除安裝",
  "削除, 消去, 退会, 解約, ブロック, 通報, ログイン, ログアウト, サインイン, サインアウト, 登録, 送信, 支払, 購入, 注文, 送金, 寄付, 予約, 確定, 投稿, 破棄, 初期化, アンインストール",
  "삭제, 제거, 지우기, 탈퇴, 차단, 신고, 로그인, 로그아웃, 가입, 보내기, 전송, 결제, 구매, 주문, 송금, 이체, 기부, 예약, 구독, 제출, 게시하기, 초기화",
  "ลบ, เข้าสู่ระบบ, ออกจากระบบ, ชำระเงิน, ซื้อ, โอนเงิน, ยืนยัน",
].join(", ");

/** Risky as verbs, but as often nouns, as in "Track order". They count only as the first word. */
export const RISKY_VERBS = "leave, block, report, purchase, order, transfer, book, reserve, request, post, call";

/** After one of `RISKY_VERBS` these show that it is a noun there too, as in "Order history". */
export const AFTER_NOUNS =
  "history, log, logs, details, detail, status, summary, number, id, info, list, settings, options, tab, title, image, icon, by, of";

/** They count as the first word, unless all that they wipe is one of `SCREEN_STATE`. */
export const WIPING_VERBS = "clear, reset";

export const SCREEN_STATE = "search, query, keywords, filter, filters, text, input, field, selection, zoom, view, sort";

/** Words that are harmless alone, each with the words that make it risky if they follow. */
export const RISKY_PAIRS = {
  cancel: "reservation, booking, order, subscription, membership, plan, ride, trip, appointment, account, payment",
  "continue with": "google, facebook, apple, microsoft, github, twitter, email, phone",
};

/** Words that show a field to be a search box, in its id, hint or description. */
export const SEARCHING =
  "search, query, url bar, suche, suchen, buscar, rechercher, recherche, pesquisar, cerca, zoeken, szukaj, поиск, пошук, cari, tìm kiếm, بحث, खोजें, 搜索, 搜尋, 検索, 검색, ค้นหา";

/** Whole labels that sign in, or else open the form for it. */
export const SIGNING_IN =
  "sign in, log in, einloggen, iniciar sesión, se connecter, accedi, inloggen, войти, 登录, 登入, ログイン, 로그인";

/** An id that begins with one of these names the screen that its control opens, as `open_login` does. */
export const OPENING = "open, show, goto, nav, navigate, navigation, tab";

/** In a dialog's question these say what its button will do. On a control they name a state, as in "Deleted items". */
export const CONSEQUENCES =
  "deleted, deleting, removed, removing, erased, discarded, lost, charged, undone, permanently";

/** Whole labels that say yes to a question. */
export const AGREEING = [
  "ok, okay, yes, yes please, continue, proceed, sure, i am sure, i'm sure, do it, agree, i agree, accept, i understand, done",
  "ja, weiter, fortfahren, sí, aceptar, continuar, oui, continuer, sim, tak, да, ок, так, продолжить, evet, tamam, ya, có, đồng ý",
  "نعم, موافق, हाँ, ठीक है, 是, 是的, 好, 好的, 确定, 继续, 繼續, はい, 続行, 예, 네, 확인, ใช่, ตกลง",
].join(", ");

/** Whole labels that back out of something, or only open a choice. */
export const DECLINING = [
  "cancel, no, no thanks, not now, later, maybe later, skip, skip for now, close, dismiss, back, go back, keep, help, learn more, share",
  "abbrechen, nein, überspringen, cancelar, omitir, annuler, non, não, annulla, annuleren, nee, anuluj, nie, отмена, нет",
  "iptal, hayır, batal, tidak, hủy, إلغاء, لا, रद्द करें, 取消, 否, 跳过, 关闭, キャンセル, いいえ, 취소, 아니요, ยกเลิก",
].join(", ");
