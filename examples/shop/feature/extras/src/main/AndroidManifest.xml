<?xml version="1.0" encoding="utf-8"?>
<manifest xmlns:android="http://schemas.android.com/apk/res/android">
    <application>
        <activity android:name="com.example.shop.NoteActivity" />
        <activity android:name="com.example.shop.SellActivity" />
        <activity android:name="com.example.shop.StoresActivity" />
        <activity android:name="com.example.shop.PlayerActivity" />
        <activity android:name="com.example.shop.OffersActivity" />
        <activity android:name="com.example.shop.HelpActivity" />
        <activity android:name="com.example.shop.InboxActivity" />
        <activity android:name="com.example.shop.OptionsActivity" />
        <activity android:name="com.example.shop.GesturesActivity" />
        <activity android:name="com.example.shop.DiagnosticsActivity" />
        <activity android:name="com.example.shop.DraftActivity" />
        <activity android:name="com.example.shop.PickupActivity" />
        <activity android:name="com.example.shop.OrdersActivity" />
    </application>
</manifest>
