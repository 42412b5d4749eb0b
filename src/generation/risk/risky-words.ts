/** By language: what destroys, what changes who is signed in, and what commits to something. */
// biome-ignore format: one language a line
const BUILT_IN = [
  "delete, remove, erase, clear, wipe, unsubscribe, unfollow, leave, block, report, deactivate, log in, log out, log off, sign in, sign out, sign up, register, send, pay, purchase, buy, order, check out, transfer, withdraw, donate, book, reserve, subscribe, submit, confirm",
  "löschen, loeschen, entfernen, leeren, kündigen, verlassen, blockieren, melden, anmelden, abmelden, einloggen, ausloggen, registrieren, senden, absenden, bezahlen, zahlen, kaufen, bestellen, überweisen, spenden, buchen, reservieren, abonnieren, bestätigen",
  "eliminar, borrar, quitar, vaciar, abandonar, bloquear, denunciar, darse de baja, iniciar sesión, cerrar sesión, registrarse, enviar, pagar, comprar, pedir, realizar pedido, transferir, donar, reservar, suscribirse, confirmar",
  "supprimer, effacer, retirer, vider, quitter, bloquer, signaler, désabonner, se connecter, déconnecter, déconnexion, inscrire, envoyer, payer, acheter, commander, transférer, réserver, abonner, confirmer, valider",
  "excluir, apagar, remover, limpar, sair, entrar, iniciar sessão, terminar sessão, cadastrar, doar, assinar",
  "elimina, cancella, rimuovi, svuota, blocca, segnala, accedi, esci, registrati, invia, paga, acquista, compra, trasferisci, prenota, abbonati, conferma",
  "verwijderen, verwijder, wissen, blokkeren, inloggen, uitloggen, afmelden, aanmelden, registreren, verzenden, versturen, betalen, kopen, overmaken, bevestigen",
  "usuń, wyczyść, zablokuj, zaloguj, wyloguj, zarejestruj, wyślij, zapłać, kup, zamów, potwierdź",
  "удалить, стереть, очистить, отписаться, заблокировать, пожаловаться, войти, выйти, зарегистрироваться, отправить, оплатить, купить, заказать, перевести, забронировать, подписаться, подтвердить",
  "видалити, очистити, увійти, вийти, надіслати, сплатити, купити, замовити, підтвердити",
  "sil, kaldır, temizle, engelle, giriş yap, çıkış yap, oturumu kapat, kaydol, gönder, öde, satın al, sipariş ver, onayla",
  "hapus, blokir, masuk, keluar, kirim, bayar, beli, konfirmasi",
  "xóa, đăng nhập, đăng xuất, đăng ký, gửi, thanh toán, đặt hàng, xác nhận",
  "حذف, احذف, إزالة, مسح, حظر, تسجيل الدخول, تسجيل الخروج, إرسال, دفع, ادفع, شراء, تحويل, حجز, اشتراك, تأكيد",
  "हटाएं, हटाएँ, मिटाएं, मिटाएँ, लॉग इन, लॉग आउट, साइन इन, साइन आउट, भेजें, भुगतान, खरीदें, पुष्टि",
  "删除, 移除, 清除, 清空, 退订, 取消关注, 屏蔽, 拉黑, 举报, 登录, 登出, 退出, 注销, 注册, 发送, 支付, 付款, 购买, 下单, 转账, 捐赠, 预订, 订阅, 提交, 确认",
  "刪除, 封鎖, 檢舉, 登入, 註銷, 註冊, 發送, 傳送, 購買, 下單, 轉帳, 預訂, 訂閱, 確認",
  "削除, 消去, 退会, 解約, ブロック, 通報, ログイン, ログアウト, サインイン, サインアウト, 登録, 送信, 支払, 購入, 注文, 送金, 寄付, 予約, 確定",
  "삭제, 제거, 지우기, 탈퇴, 차단, 신고, 로그인, 로그아웃, 가입, 보내기, 전송, 결제, 구매, 주문, 송금, 이체, 기부, 예약, 구독, 제출",
  "ลบ, เข้าสู่ระบบ, ออกจากระบบ, ชำระเงิน, ซื้อ, โอนเงิน, ยืนยัน",
];

/** So distinct that they count even when glued to another word, as in `btndelete`. */
const GLUED =
  /^(?:.{3,}(delete|remove|erase|logout|signout|unsubscribe)|(delete|remove|erase|logout|signout|unsubscribe).{3,})$/;

/** Scripts that put no space after a word, or hang endings on it. */
const UNSPACED = /[\p{sc=Han}\p{sc=Katakana}\p{sc=Hiragana}\p{sc=Hangul}\p{sc=Thai}]/u;

const EXCUSES_SUBMIT = ["search", "filter", "query"];

/** Splits at camelCase, digits and punctuation, without case, accents or invisible characters. */
function tokensOf(text: string): string[] {
  const plain = text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f\u064b-\u065f\p{Cf}]/gu, "")
    .replace(/(\p{Ll})(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll})/gu, "$1$3 $2$4");
  return (
    plain
      .toLowerCase()
      .replaceAll("ı", "i")
      .match(/[\p{L}\p{M}]+|\p{N}+/gu) ?? []
  );
}

/** The first risky word in any of `texts`: the built-in ones, and a project's own. */
export function riskyWordIn(texts: readonly string[], ownWords: readonly string[] = []): string | undefined {
  const phrases = texts.map(tokensOf);
  const tokens = phrases.flat();
  const excused = tokens.some((token) => EXCUSES_SUBMIT.includes(token));
  const all = tokens.join("");
  const builtIn = (/^[ -~]*$/.test(all) ? BUILT_IN.filter(isLatin) : BUILT_IN).flatMap((line) => line.split(", "));
  const words = [...ownWords, ...builtIn.filter((word) => !(excused && word === "submit"))];
  const found = words.find((word) => {
    const joined = tokensOf(word).join("");
    if (!joined) return texts.some((text) => text.includes(word));
    if (!all.includes(joined)) return false;
    return phrases.some((phrase) =>
      UNSPACED.test(joined) ? phrase.join("").includes(joined) : spells(phrase, joined),
    );
  });
  return found ?? tokens.map((token) => GLUED.exec(token)?.slice(1).join("")).find(Boolean);
}

function isLatin(line: string): boolean {
  return /^[a-z]/.test(line);
}

/** Whether some whole tokens in a row make up `word`, so that `sign_out`, `signOut` and `signout` are one. */
function spells(tokens: readonly string[], word: string): boolean {
  return tokens.some((_, start) => {
    let joined = "";
    for (let at = start; at < tokens.length && joined.length < word.length; at++) joined += tokens[at];
    return joined === word;
  });
}
